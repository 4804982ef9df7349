#include <fpcmp.h>

int main(void)
{
    double bound = 0;
    return fpcmp_check_bound("0.25", &bound) || bound != 0.25 || !fpcmp_check_bound("-1", &bound);
}
