# The tuned kernels. As sm_90, the emulator runs the Hopper ones too.

foreach stem, name : {'test_tuned': 'tuned kernels', 'test_solves': 'tuned solves', 'test_best_gemm': 'best GEMM'}
  program = executable(stem, stem + '.c', dependencies: [direct_dep, cmocka_dep])
  test(name, program, args: 'host', timeout: 300)
  test(name + ' on a GPU', with_gpu, args: [program, 'cuda'], suite: 'gpu', is_parallel: false, timeout: 300)
endforeach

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

test('cost models', executable('test_costs', 'test_costs.cpp', include_directories: '../../kernels/emulator',
                               cpp_args: '-Wno-unknown-pragmas', dependencies: [kernels_dep, cmocka_dep]))
