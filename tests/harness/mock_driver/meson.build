# In a folder of its own, where no other program can take it for the real driver.
mock_driver = shared_module('libcuda', 'driver.c', name_prefix: '', name_suffix: 'so.1')
