portable_sources += ['mutants/faulty_kernels.cu', 'mutants/faulty_elements.cu']
kernel_host_sources += files('cheats.cpp', 'mutants.cpp')
