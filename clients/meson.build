subdir('ecsctl')
