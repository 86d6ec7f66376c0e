# GPU generations other than the one at hand: what is chosen for each, and the code that older ones run.

test('posing', executable('test_posing', 'test_posing.c', dependencies: [runner_dep, cmocka_dep]))

generation_tests = files('test_generations.py')
test('generations', python, args: [generation_tests, 'OnTheHost'], env: harness_environment, depends: tilemark,
     timeout: 300)
if get_option('architectures').contains('75') and get_option('architectures').contains('80')
  test('generations on a GPU', with_gpu, args: ['--arch=90', python.full_path(), generation_tests, 'OnHopper'],
       env: harness_environment, depends: tilemark, suite: 'gpu', is_parallel: false, timeout: 300)
else
  test('generations on a GPU', find_program('sh'), args: ['-c', 'echo needs a build for sm_75 and sm_80; exit 77'],
       suite: 'gpu')
endif

# The program again, with the portable kernels made from an older PTX. Its objects come before libkernels in the link,
# and define all that their namesakes there do, so the linker takes none of those. The checker stays as it is.
foreach ptx, generations : {'75': ['75'], '80': ['80', '86']}
  name = 'sm_@0@ PTX on a GPU'.format(ptx)
  if not (have_cuda and get_option('older_ptx'))
    test(name, find_program('sh'), args: ['-c', 'echo needs nvcc and -Dolder_ptx=true; exit 77'], suite: 'gpu')
    continue
  endif
  objects = []
  foreach source : portable_sources
    objects += older_ptx_nvcc.process('../../kernels' / source, extra_args: '-arch=compute_' + ptx)
  endforeach
  program = executable('tilemark-ptx' + ptx, '../../harness/cli/main.c', commit_header, objects,
                       c_args: version_argument, dependencies: harness_dep)
  test(name, with_gpu, suite: 'gpu', is_parallel: false, timeout: 600,
       args: ['--arch=90', python.full_path(), files('older_ptx.py'), program, 'cuda',
              files('../kernels/every_plan.json', 'every_precision.json', '../../configs/pitfalls-small.json',
                    '../../configs/pitfalls-batched.json'), '--as-arch', generations])
endforeach
