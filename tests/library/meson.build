# The library. On the host its calls run in the emulator; on a GPU they are libtilemark.so's own.

test_dependencies = [runner_dep, cmocka_dep]
test('library', executable('test_library_emulated', 'test_library.c', 'target_emulated.c', library_calls,
                           include_directories: '../../library', dependencies: test_dependencies),
     args: 'host', timeout: 120)
test_library = executable('test_library', 'test_library.c', link_with: libtilemark, dependencies: test_dependencies)
test('library on a GPU', with_gpu, args: [test_library, 'cuda'], suite: 'gpu', is_parallel: false, timeout: 120)

test('library exports', find_program('exports.sh'), args: [libtilemark, files('../../kernels/tilemark.h')],
     suite: 'build')

if have_cuda
  example = executable('library_call', '../../examples/library_call.c', include_directories: kernels_include,
                       link_with: libtilemark, dependencies: cuda_dep)
  test('library example on a GPU', with_gpu, args: example, suite: 'gpu', is_parallel: false)
endif
