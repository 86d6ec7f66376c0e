// The GPU's screen, compiled for the emulator under a name of its own.
#include "platform.cuh"

#define queue_screen queue_emulated_screen
#include "device/screen.cu" // NOLINT(bugprone-suspicious-include)
