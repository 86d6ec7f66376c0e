// Marks the arithmetic that the checks on a GPU share with those on the host.
#pragma once

#ifdef __CUDACC__
#define PORTABLE static inline __host__ __device__
#else
#define PORTABLE static inline
#endif
