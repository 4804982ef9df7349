#include "explain/recorded_cases.h"

int main(void)
{
    return run_cases(QUICK_CASES, COUNT_OF(cases));
}
