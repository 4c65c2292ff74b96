boids_module = shared_module(
    'boids',
    'boids/room.c',
    name_prefix: '',
    c_args: strict_args,
    dependencies: [module_dep, math_dep],
)
