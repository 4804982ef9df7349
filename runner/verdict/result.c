#include "verdict/result.h"

const char *code_name(enum code code)
{
    static const char *const names[CODE_COUNT] = {
        [CODE_UNRESOLVED] = "UNRESOLVED", [CODE_PASS] = "PASS",
        [CODE_XFAIL] = "XFAIL",           [CODE_UNSUPPORTED] = "UNSUPPORTED",
        [CODE_SKIPPED] = "SKIPPED",       [CODE_FAIL] = "FAIL",
        [CODE_XPASS] = "XPASS",           [CODE_TIMEOUT] = "TIMEOUT",
    };
    return names[code];
}

bool code_is_failure(enum code code)
{
    return code == CODE_FAIL || code == CODE_XPASS || code == CODE_UNRESOLVED ||
           code == CODE_TIMEOUT;
}
