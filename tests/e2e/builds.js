// Other builds of the project, for the tests that need them.
import { availableParallelism } from "node:os";
import { succeed } from "./support.js";

/** Without the settings of any make that runs the tests. */
export const BUILD_OPTIONS = {
  env: { ...process.env, MAKEFLAGS: undefined, MAKELEVEL: undefined, DISPLAY: undefined, WAYLAND_DISPLAY: undefined },
  timeout: 1_400_000,
};

/** Whether warnings are errors, as in CI. */
export const WERROR = process.env.PENDULA_WERROR === "ON";

/** Configures and builds a CMake project. */
export function build(source, folder, settings = [], target = "all") {
  succeed("cmake", ["-S", source, "-B", folder, ...settings], BUILD_OPTIONS);
  succeed("cmake", ["--build", folder, "-j", String(availableParallelism()), "--target", target], BUILD_OPTIONS);
}
