/* Rust takes its randomness from this Windows library, which Wine 8 lacks. This stands in for it under Wine only. */

#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T size) {
    return size <= MAXDWORD && RtlGenRandom(bytes, (ULONG)size);
}
