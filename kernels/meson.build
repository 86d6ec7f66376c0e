# The kernels, built once for the GPU and once for the emulator, and the registry over both.

kernels_include = include_directories('.')

# Each folder adds its files here. Kernel sources are paths from this folder, with distinct base names.
portable_sources = [
  'families.cu',
  'tiled/plan.cu', 'simt/simt.cu', 'simt/wide.cu', 'tensor/f64.cu',
  'auto/best_gemm.cu', 'auto/auto.cu',
  'split/mma.cu', 'split/split.cu',
  'tensor/narrow.cu', 'tensor/tensor.cu',
  'chain/chain.cu', 'chain/small.cu', 'recursive/recursive.cu',
]
hopper_sources = ['split/pack.cu', 'split/product.cu', 'split/repair.cu', 'split/fused.cu',
                  'tensor/wgmma.cu', 'tensor/wgmma_plan.cu']
kernel_host_sources = files('geometry.c', 'registry.c', 'emulator/block.cpp', 'emulator/fiber.cpp',
                            'emulator/device.c')

foreach folder : ['peers', 'naive', 'matrixmul', 'classic', 'mutants']
  subdir(folder)
endforeach

emulated_sources = []
foreach source : portable_sources + hopper_sources
  emulated_sources += configure_file(input: 'emulator/source.cpp.in', output: source.underscorify() + '.cpp',
                                     configuration: {'SOURCE': source})
endforeach

gpu_objects = []
if have_cuda
  gpu_objects += portable_nvcc.process(portable_sources)
  foreach source : hopper_sources
    gpu_objects += hopper_nvcc.process(source)
  endforeach
endif

kernels_library = static_library('kernels', kernel_host_sources, emulated_sources, gpu_objects,
                                 include_directories: 'emulator',
                                 cpp_args: ['-Wno-unknown-pragmas', '-fno-strict-aliasing', '-O2'],
                                 dependencies: [cuda_dep, openblas_dep])
kernels_dep = declare_dependency(link_with: kernels_library, include_directories: kernels_include,
                                 dependencies: [cuda_dep, openblas_dep, math_dep, threads_dep])
