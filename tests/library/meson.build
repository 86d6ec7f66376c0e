# The library. On the host its calls run in the emulator; on a GPU they are libtilemark.so's own.

test_dependencies = [runner_dep, cmocka_dep]
foreach stem, gpus : {'calls': ['90'], 'tuning': ['90'], 'placements': ['75', '86', '90', '100', '120']}
  source = 'test_' + stem + '.c'
  emulated = executable('test_' + stem + '_emulated', source, 'target_emulated.c', library_calls,
                        include_directories: '../../library', dependencies: test_dependencies)
  foreach gpu : gpus
    test('library ' + stem + ' as sm_' + gpu, emulated, args: 'host', env: {'EMULATED_GPU': gpu}, timeout: 300)
  endforeach
  linked = executable('test_' + stem, source, link_with: libtilemark, dependencies: test_dependencies)
  test('library ' + stem + ' on a GPU', with_gpu, args: [linked, 'cuda'], suite: 'gpu', is_parallel: false, timeout: 120)
endforeach

test('library exports', find_program('exports.sh'),
     args: [libtilemark, files('../../kernels/tilemark.h', '../../library/forecast.h')], suite: 'build')

if have_cuda
  example = executable('library_call', '../../examples/library_call.c', include_directories: kernels_include,
                       link_with: libtilemark, dependencies: cuda_dep)
  test('library example on a GPU', with_gpu, args: example, suite: 'gpu', is_parallel: false)
  bench_loop = executable('bench_loop', 'bench_loop.c', link_with: libtilemark, dependencies: runner_dep)
  test('library in a loop on a GPU', with_gpu, args: bench_loop, suite: 'gpu', is_parallel: false, timeout: 120)
endif
