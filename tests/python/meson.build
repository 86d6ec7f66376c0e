# Python plug-ins. Debian's NumPy belongs to the system's Python, which is also one without a shared libpython.

python_needs = [tilemark, tilemark_in_python, harness_plugin]
python_environment = harness_environment + {'PYTHONPATH': meson.current_source_dir() / '../harness'}
# Python cannot load a program that was built with a sanitizer.
if get_option('b_sanitize') == 'none'
  foreach topic : ['arguments', 'builds', 'failures', 'loading']
    test('python ' + topic, find_program('/usr/bin/python3', 'python3'), args: files('test_' + topic + '.py'),
         env: python_environment + {'OPENBLAS_NUM_THREADS': '1'}, depends: python_needs, timeout: 180)
  endforeach
endif

if have_cuda
  test('python on a GPU', with_gpu, args: [python.full_path(), files('test_gpu.py')], env: python_environment,
       depends: python_needs, suite: 'gpu', is_parallel: false, timeout: 300)
endif
