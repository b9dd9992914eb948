"""The cart-pole of the Control Tutorials for MATLAB and Simulink (CTMS). python-control designs its gains from
Pendula's linear model, and Pendula tries them on the nonlinear machine."""

import control
import matplotlib.pyplot as plt
import numpy as np

import pendula

cart = {"world.gravity": 9.8, "cart.mass": 0.5, "cart.damping": 0.1}
pole = {"chain.links": 1, "chain.mass": 0.2, "chain.length": 0.6, "chain.com": 0.3, "chain.inertia": 0.006}
scene = pendula.Scene({"world.system": "cart"}, {**cart, **pole})
scene.update({"chain.angle": "180deg", "control.period": 0.001})

plant = scene.linearize(about="up").to_control(["cart_x", "angle1"])
K, _, poles = control.lqr(plant, np.diag([5000, 0, 100, 0]), 1)
print("K =", K[0].round(4))

target = np.array([0.2, 0, np.pi, 0])  # upright, with the cart 0.2 m along
rows = scene.run(time=3, every=0.01, controller=lambda t, state: -K @ (state - target))
closed = control.ss(plant.A - plant.B @ K, plant.B * K[0, 0] * target[0], plant.C, plant.D)
linear = control.step_response(closed, rows["t"], squeeze=True).outputs
print(f"the linear model is off by at most {np.abs(linear[0] - rows['cart_x']).max():.1e} m")

plt.plot(rows["t"], rows["cart_x"], label="cart (m)")
plt.plot(rows["t"], rows["angle1"] - np.pi, label="lean (rad)")
plt.plot(rows["t"], linear.T, "k:", label=["linear model", ""])
plt.xlabel("t (s)")
plt.legend()

plt.figure()
control.bode_plot(plant["angle1", "u"], title="From force to lean")
plt.show()
