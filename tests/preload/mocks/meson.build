# In a folder of their own, where no other program can take them for the real ones. Python loads them, so they
# have no sanitizer.
plain = ['b_sanitize=none']
preload_mocks = [
  shared_library('cuda', 'driver.c', soversion: '1', include_directories: '../../../library', override_options: plain),
  shared_library('tilemark', 'target.c', library_calls, soversion: '1',
                 include_directories: '../../../library', dependencies: kernels_dep),
]
foreach version : ['12', '13']
  mock_cublas = shared_library('cublas_' + version, 'cublas.c', c_args: '-DVERSION=' + version, override_options: plain,
                               link_args: '-Wl,-Bsymbolic')
  preload_mocks += [mock_cublas, shared_module('extension_' + version, 'extension.c', link_with: mock_cublas,
                                               dependencies: dependency('dl'), override_options: plain)]
endforeach
unlinked_extension = shared_module('extension', 'extension.c', dependencies: dependency('dl'))
