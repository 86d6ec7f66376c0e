# The tuned kernels. As sm_90, the emulator runs the Hopper ones too.

test_tuned = executable('test_tuned', 'test_tuned.c', dependencies: [direct_dep, cmocka_dep])
test('tuned kernels', test_tuned, args: 'host', timeout: 300)
test('tuned kernels on a GPU', with_gpu, args: [test_tuned, 'cuda'], suite: 'gpu', is_parallel: false, timeout: 300)

test_solves = executable('test_solves', 'test_solves.c', dependencies: [direct_dep, cmocka_dep])
test('tuned solves', test_solves, args: 'host', timeout: 300)
test('tuned solves on a GPU', with_gpu, args: [test_solves, 'cuda'], suite: 'gpu', is_parallel: false, timeout: 300)

foreach stem, prefix : {'every_plan': '', 'every_trsm_plan': 'trsm_'}
  name = ' '.join(stem.split('_'))
  forcing = ['run', files(stem + '.json'), '--timing', 'none', '--json', '-', '--plugin']
  emulated_plans = shared_module(
    'emulated_' + prefix + 'plans',
    configure_file(input: '../../kernels/emulator/source.cpp.in', output: stem + '.cpp',
                   configuration: {'SOURCE': stem + '.cu'}),
    include_directories: '../../kernels/emulator', cpp_args: '-Wno-unknown-pragmas', dependencies: kernels_dep)
  test(name, tilemark, timeout: 900,
       args: [forcing, emulated_plans, '--device', 'host', '--as-arch', '90', '--require', '*'])

  gpu_plans = []
  if have_cuda
    gpu_plans = shared_module('gpu_' + prefix + 'plans', portable_nvcc.process(stem + '.cu'),
                              dependencies: kernels_dep)
  endif
  test(name + ' on a GPU', with_gpu, args: [tilemark, forcing, gpu_plans, '--device', 'cuda'], suite: 'gpu',
       is_parallel: false, timeout: 300)
endforeach
