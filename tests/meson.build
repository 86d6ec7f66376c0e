# A test that cannot run here, such as one that needs a GPU, reports itself as skipped.

cmocka_dep = dependency('cmocka', required: false, disabler: true, include_type: 'system')

foreach folder : ['kernels', 'library', 'reference', 'runner', 'harness', 'preload', 'python', 'released', 'conformance']
  subdir(folder)
endforeach
subdir('builds')
subdir('generations')

# Declared here so that it is built as tests/libnetlib_adapter.so.
netlib_adapter = shared_module('netlib_adapter', 'netlib/adapter.c', dependencies: direct_dep)
subdir('netlib')
subdir('build')
