# record and exec: against mocks of cuBLAS and the driver, with our kernels in the emulator; and on a GPU.

subdir('mocks')

preload_environment = harness_environment + {'TILEMARK_MOCKS': meson.current_build_dir() / 'mocks'}
preload_needs = [tilemark, preload, libtilemark]
python = find_program('python3')
# Python cannot load kernels that were built with a sanitizer.
foreach topic : ['Command', 'Record'] + (get_option('b_sanitize') == 'none' ? ['Exec'] : [])
  test('preload ' + topic.to_lower(), python, args: [files('test_preload.py'), topic], env: preload_environment,
       depends: preload_needs + preload_mocks, timeout: 180)
endforeach

if have_cuda
  static_library('preload_abi', 'abi.c', include_directories: ['../../library', kernels_include], dependencies: cuda_dep)
  # They do not depend on the mocks, since Meson would put those on the library path.
  foreach client, topic : {'cuBLAS': 'RealCublas', 'PyTorch': 'Frameworks.test_pytorch', 'CuPy': 'Frameworks.test_cupy'}
    test('preload with ' + client + ' on a GPU', with_gpu, args: [python.full_path(), files('test_gpu.py'), topic],
         env: preload_environment, depends: preload_needs + [unlinked_extension], suite: 'gpu',
         is_parallel: false, timeout: 300)
  endforeach
endif
