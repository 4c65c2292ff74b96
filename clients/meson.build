subdir('ecsctl')
subdir('inspector')
