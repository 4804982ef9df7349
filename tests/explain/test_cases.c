#include "explain/recorded_cases.h"

int main(void)
{
    return run_cases(0, QUICK_CASES);
}
