// Loaded by LD_PRELOAD: holds up each sync by the milliseconds written in the file that SLOW_DISK_FILE names.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// The file is read at every sync, so that the delay can change while the process runs.
static long delay_ms(void) {
    const char *path = getenv("SLOW_DISK_FILE");
    int file = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0) return 0;
    char text[32] = {0};
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    return length > 0 ? atol(text) : 0;
}

// Like a real sync, the wait is not cut short by a signal.
static void wait_for_disk(void) {
    long ms = delay_ms();
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (ms > 0 && nanosleep(&left, &left) != 0 && errno == EINTR) {}
}

int msync(void *address, size_t length, int flags) {
    wait_for_disk();
    return syscall(SYS_msync, address, length, flags);
}

#ifdef SLOW_FSYNC
int fsync(int file) {
    wait_for_disk();
    return syscall(SYS_fsync, file);
}

int fdatasync(int file) {
    wait_for_disk();
    return syscall(SYS_fdatasync, file);
}
#endif
