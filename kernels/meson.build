# The kernels, built once for the GPU and once for the emulator. They link with neither cuBLAS nor OpenBLAS.

kernels_include = include_directories('.')

# Paths are from this folder, and those that nvcc compiles have distinct base names.
portable_sources = [
  'core/plan.cu',
  'gemm/tiled/reduction.cu', 'gemm/simt/simt.cu', 'gemm/simt/wide.cu', 'gemm/split/mma.cu', 'gemm/split/split.cu',
  'gemm/tensor/f64.cu', 'gemm/tensor/narrow.cu',
  'gemm/stream/stream.cu', 'gemm/residue/residue.cu', 'gemm/residue/on_mma.cu',
  'trsm/chain/chain.cu', 'trsm/chain/small.cu',
  'select/kernel_set.cu',
  'ladder/ladder.cu', 'ladder/naive.cu', 'ladder/matrixmul.cu',
  'ladder/classic/classic.cu', 'ladder/classic/classic_gemm.cu', 'ladder/classic/classic_trsm.cu',
]
hopper_sources = [
  'gemm/split/pack.cu', 'gemm/split/product.cu', 'gemm/split/repair.cu', 'gemm/split/fused.cu',
  'gemm/split/tma.cu', 'gemm/wgmma/realign.cu', 'gemm/wgmma/wgmma.cu', 'gemm/residue/on_wgmma.cu',
  'trsm/panel/panel.cu',
]
planning_sources = [
  'core/plan_list.cpp', 'core/signature.cpp', 'core/simplify.cpp',
  'gemm/fringe/fringe.cpp', 'gemm/residue/moduli.cpp', 'gemm/tensor/tensor.cpp', 'gemm/tiled/plan.cpp',
  'gemm/wgmma/plan.cpp', 'gemm/wgmma/schedule.cpp',
  'trsm/chain/plan.cpp', 'trsm/recursive/recursive.cpp',
  'select/cache.cpp', 'select/plans.cpp', 'select/search.cpp', 'select/tuning.cpp', 'select/tuning_file.cpp',
]
built_in_tuning = configure_file(input: 'select/built_in.cpp.in', output: 'built_in.cpp',
                                 configuration: {'TEXT': import('fs').read('select/built_in.tuning')})

# A file that compiles a source for the emulator is made from this one.
emulated_source = files('platform/emulator/source.cpp.in')
emulator_dep = declare_dependency(include_directories: 'platform/emulator',
                                  compile_args: ['-Wno-unknown-pragmas', '-fno-strict-aliasing'])

kernel_sources = files('core/geometry.c', 'platform/emulator/block.cpp', 'platform/emulator/fiber.cpp',
                       'platform/emulator/device.c')
foreach source : portable_sources + hopper_sources + planning_sources + 'built_in.cpp'
  kernel_sources += configure_file(input: emulated_source, output: 'emulated_' + source.underscorify() + '.cpp',
                                   configuration: {'SOURCE': source})
endforeach
if have_cuda
  kernel_sources += [files(planning_sources), built_in_tuning, portable_nvcc.process(portable_sources)]
  foreach source : hopper_sources
    kernel_sources += hopper_nvcc.process(source)
  endforeach
endif

kernels_library = static_library('kernels', kernel_sources, cpp_args: '-O2',
                                 dependencies: [cuda_dep, emulator_dep])
kernels_dep = declare_dependency(link_with: kernels_library, include_directories: kernels_include,
                                 dependencies: [cuda_dep, math_dep, threads_dep])
