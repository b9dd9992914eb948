/* The cart and pole of the University of Michigan's Control Tutorials for MATLAB and Simulink, at rest upright. */
#pragma once

#define CTMS                                                                                                \
    "world.system=cart world.gravity=9.8 chain.links=1 chain.angle=180deg chain.length=0.6 chain.mass=0.2 " \
    "chain.com=0.3 chain.inertia=0.006 cart.mass=0.5 cart.damping=0.1"
