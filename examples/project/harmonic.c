/* An ordinary program: the sum of 1/k, which reassociation reorders. */
#include <stdio.h>

int main(void)
{
    double sum = 0;
    for (int k = 1; k <= 100000; k++)
        sum += 1.0 / k;
    printf("%.17g\n", sum);
    return 0;
}
