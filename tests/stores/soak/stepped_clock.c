// Loaded by LD_PRELOAD: adds to the wall clock the nanoseconds in the file that STEPPED_CLOCK_FILE names.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static const int64_t NS_PER_S = 1000000000;
static const volatile int64_t *offset_ns;

__attribute__((constructor)) static void map_offset(void) {
    int file = open(getenv("STEPPED_CLOCK_FILE"), O_RDONLY);
    offset_ns = mmap(NULL, sizeof *offset_ns, PROT_READ, MAP_SHARED, file, 0);
    if (offset_ns == MAP_FAILED) abort();
    close(file);
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    int status = syscall(SYS_clock_gettime, clock, time);
    if (status == 0 && offset_ns && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) {
        int64_t ns = time->tv_sec * NS_PER_S + time->tv_nsec + *offset_ns;
        *time = (struct timespec){ns / NS_PER_S, ns % NS_PER_S};
    }
    return status;
}
