/* Preloaded, this makes Rust's standard library panic when it starts a thread, once FAIL_THREADS is set. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

int pthread_attr_init(pthread_attr_t *attributes) {
  int (*real)(pthread_attr_t *) = dlsym(RTLD_NEXT, "pthread_attr_init");
  return getenv("FAIL_THREADS") ? ENOMEM : real(attributes);
}
