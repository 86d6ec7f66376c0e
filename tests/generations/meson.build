# GPU generations other than the one at hand: what is chosen for each, and the code that older ones run.

test('posing', executable('test_posing', 'test_posing.c', dependencies: [runner_dep, cmocka_dep]))

generation_tests = files('test_generations.py')
test('generations', python, args: [generation_tests, 'OnTheHost'], env: harness_environment, depends: tilemark,
     timeout: 300)
test('generations on a GPU', with_gpu, args: ['--arch=90', python.full_path(), generation_tests, 'OnHopper'],
     env: harness_environment, depends: tilemark, suite: 'gpu', is_parallel: false, timeout: 300)
