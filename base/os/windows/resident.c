#include "base/os/windows/system.h"

__attribute__((constructor)) void windows_stay_loaded(void)
{
    static const wchar_t anchor;
    HMODULE self;

    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       &anchor, &self);
}
