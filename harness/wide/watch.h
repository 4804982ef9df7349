/* Writes what a test's `watch` key names to the file FPREPRO_WATCHED, as a raw array. Like wide.h,
 * it includes no header, and keeps to what every dialect of C and C++ accepts. */
#ifdef FPREPRO_WIDE
typedef FPREPRO_WIDE fprepro_watched;
#else
typedef double fprepro_watched;
#endif

void *fprepro_fopen(const char *, const char *) __asm__("fopen");
__SIZE_TYPE__ fprepro_fwrite(const void *, __SIZE_TYPE__, __SIZE_TYPE__, void *) __asm__("fwrite");

/* All of a test's sources share it, and exit() flushes it. */
__attribute__((__weak__)) void *fprepro_watched_file;

__attribute__((__noinline__, __unused__)) static void fprepro_watch(fprepro_watched value)
{
    if (!fprepro_watched_file)
        fprepro_watched_file = fprepro_fopen(FPREPRO_WATCHED, "wb");
    if (!fprepro_watched_file || fprepro_fwrite(&value, sizeof value, 1, fprepro_watched_file) != 1)
        __builtin_abort();
}
