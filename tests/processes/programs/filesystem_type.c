/* Preloaded, this makes every filesystem report the type TYPE. */
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

int statfs64(const char *path, struct statfs *found) {
  int result = syscall(SYS_statfs, path, found);
  found->f_type = TYPE;
  return result;
}

int statfs(const char *path, struct statfs *found) { return statfs64(path, found); }
