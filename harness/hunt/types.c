/* Links only if the libraries have all that generated functions need for `long double`, or with
 * -DTRY_HALF for _Float16. It answers what the type is like. */
#include "../answer.h"

#include <float.h>
#include <math.h>

#if defined TRY_HALF
volatile _Float16 half;
volatile float single;
volatile double twice;
volatile long double extended;
volatile long long whole;
volatile unsigned long long natural;

static void use_type(void)
{
    half = (_Float16)single + (_Float16)twice * (_Float16)extended;
    half = (_Float16)whole / (_Float16)natural;
    single = half;
    twice = half;
    extended = half;
    whole = (long long)half;
    natural = (unsigned long long)half;
#ifdef __has_builtin
#if __has_builtin(__builtin_elementwise_fma)
    fpk_answer_number("half-fma", 1);
#endif
#endif
}
#else
volatile long double x = 1;

static void use_type(void)
{
    x = fmal(sqrtl(x), fminl(x, x), fmaxl(x, x)) + fdiml(x, x) + fmodl(x, x) + remainderl(x, x);
    x = floorl(x) + ceill(x) + truncl(x) + roundl(x) + rintl(x) + nearbyintl(x) + ldexpl(x, 1);
    x = lrintl(x) + lroundl(x) + llrintl(x) + llroundl(x);
    fpk_answer_number("digits", LDBL_MANT_DIG);
    fpk_answer_number("size", sizeof x);
#ifdef __i386__
    fpk_answer_number("x87-library", 1); /* libgcc is not rebuilt for -mfpmath=sse */
#endif
}
#endif

int main(void)
{
    fpk_answer_begin();
    use_type();
    fpk_answer_end();
    return 0;
}
