# Every variant that the harness can run: the kernels', the peers and the mutants.

mutant_kernels = ['mutants/faulty_elements.cu', 'mutants/faulty_kernels.cu', 'mutants/faulty_memory.cu']
variant_sources = files('catalog.c', 'emulation.c', 'isolation.c', 'library_plugin.c', 'loader.c', 'plugin_source.c',
                        'python.c', 'registry.c', 'rehearsal.c', '../status.c',
                        'mutants/cheats.cpp', 'mutants/mutants.cpp',
                        'peers/cublas.c', 'peers/cublaslt.c', 'peers/nvidia.c', 'peers/openblas.c')
foreach source : mutant_kernels
  variant_sources += configure_file(input: emulated_source, output: 'emulated_' + source.underscorify() + '.cpp',
                                    configuration: {'SOURCE': source})
endforeach
if have_cuda
  variant_sources += portable_nvcc.process(mutant_kernels)
endif

variant_dependencies = [kernels_dep, reference_dep, cublas_dep, openblas_dep, md_dep, dependency('dl')]
variants_library = static_library('variants', variant_sources, include_directories: '..', cpp_args: '-O2',
                                  dependencies: [variant_dependencies, emulator_dep])
variants_dep = declare_dependency(link_with: variants_library, dependencies: variant_dependencies)
