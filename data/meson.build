# What is installed beside the program. The man page, the completion and the schema are made from its own tables.

# Always made again, since a config may have been added. The file is only touched when it changes.
tables = custom_target(output: 'tables.json', command: print_tables, capture: true, build_always_stale: true)
generate = find_program('python3')

man_page = custom_target(input: ['man_page.py', 'tilemark.1.in', tables], output: 'tilemark.1', capture: true,
                         command: [generate, '@INPUT@', meson.project_version()],
                         install: true, install_dir: get_option('mandir') / 'man1')

completion = custom_target('completion', input: ['completion.py', 'completion.sh', tables], output: 'tilemark', capture: true,
                           command: [generate, '@INPUT@'],
                           install: true, install_dir: get_option('datadir') / 'bash-completion/completions')

schema = custom_target(input: ['schema.py', tables], output: 'config.schema.json', capture: true,
                       command: [generate, '@INPUT@'], install: true, install_dir: data_folder)

install_subdir('../configs', install_dir: data_folder)
install_subdir('../python', install_dir: data_folder, exclude_directories: ['__pycache__', 'tilemark/__pycache__'])
install_data('../README.md', install_dir: get_option('datadir') / 'doc/tilemark')
install_subdir('../docs', install_dir: get_option('datadir') / 'doc/tilemark')
install_subdir('../examples', install_dir: get_option('datadir') / 'doc/tilemark')
