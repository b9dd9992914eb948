// Runs whose every bit must be the same on every platform. The short ones add other methods and laws, which an
// emulator would take minutes to follow for as long.
const runs = (times) =>
  Object.entries(times).map(([scene, time]) => ({
    scene,
    time,
    every: time / 10,
    words: `run ${scene} --time ${time} --every ${time / 10}`,
  }));

const PLAIN = runs({
  double: 1000,
  "cartpole control.law=lqr control.noise=0.05 control.period=0.05 control.limit=20 control.target=1": 1000,
  room: 1000,
  "room ball.restitution=0.99": 1000,
  triple: 50,
  "driven drive.torque=1.5 drive.x=0.01": 10,
  "double solver.method=rk4": 20,
  "cartpole control.noise=0.05 control.delay=1": 10,
  cartpole2: 10,
  driven: 50,
  "double chain.damping=0.1 drive.torque=10 drive.omega=2": 20,
  "chain.links=5 chain.angle=120deg": 10,
  "chain.links=6 chain.angle=120deg": 5,
});
const WITH_FRICTION = runs({
  "triple chain.friction=0.2 chain.quadratic_drag=0.02 drive.torque=15 drive.omega=2": 50,
  "cartpole control.law=lqr chain.angle=175deg cart.friction=2 chain.friction=0.05": 30,
  "double chain.friction=0.1 chain.quadratic_drag=0.01 solver.method=rk4 solver.step=0.01": 10,
});
const IMPLICIT = runs({ "rope chain.links=8 chain.damping=0.1 solver.method=implicit solver.tolerance=1e-7": 2 });
const MECHANISMS = runs({
  spherical2: 20,
  magnets: 10,
  "furuta friction.arm=0.01 control.noise=0.01": 3,
  "elastic start.a=80deg force.r=tanh(r')*atan(a)-r^0.3*log(r)+exp(-t)*max(a,0) force.a=-a'*hypot(r',a')/99": 10,
});
const CURVED = runs({
  stadium: 300,
  "sinai world.gravity=9.8 ball.restitution=0.9": 30,
  "ellipse world.gravity=9.8 ball.radius=0.1": 50,
  "mushroom world.gravity=9.8 ball.radius=0.1 ball.restitution=0.5": 10,
  "world.system=ball room.path=M-2,2C-1,-3,2,0,2,2Z ball.x=0 ball.y=1.5 ball.restitution=0.8": 10,
});

// By the file in tests/fixtures/v1 that holds their digests.
export const PINNED = {
  "trajectories.sha256": PLAIN,
  "friction.sha256": WITH_FRICTION,
  "implicit.sha256": IMPLICIT,
  "mechanisms.sha256": MECHANISMS,
  "curves.sha256": CURVED,
};
export const TRAJECTORIES = Object.values(PINNED).flat();
