# `make run` and `make test` install what they lack, then build. The build itself is CMake's.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
FUZZ_SECONDS ?= 5
ANALYZER_STEPS ?= 75000
# Each new compiler brings new warnings, so only CI makes them errors.
PENDULA_WERROR ?= OFF
MAKEFLAGS += --no-print-directory

# $(call build,FOLDER,CMAKE OPTIONS,TARGETS)
build = cmake -S . -B $(1) --log-level=WARNING $(2) && cmake --build $(1) -j $(JOBS) $(if $(3),--target $(3))
# The browsers and displays spend much of their time waiting, so one more test runs than there are cores.
ctest = ctest --output-on-failure --no-tests=error -j $$(($(JOBS) + 1)) --test-dir $(1)
CHECKED = -DPENDULA_TESTS=ON -DPENDULA_WERROR=$(PENDULA_WERROR)

.PHONY: all run test portable lint format sanitize fuzz windows bench pictures package install clean
.PHONY: checked-build sanitized-build python-env
.NOTPARALLEL:

all:
	@scripts/packages.sh build
	@$(call build,build,,pendula)

run: all
	@scripts/first-run.sh build $(ARGS)

node_modules: package-lock.json
	@scripts/packages.sh test
	npm ci --no-audit --no-fund --ignore-scripts
	@touch $@

checked-build:
	@scripts/packages.sh build test
	@$(call build,build,$(CHECKED) -DPENDULA_MPI=AUTO)

python-env:
	@scripts/packages.sh test
	@scripts/python-env.sh build-python

test: checked-build node_modules python-env
	$(call ctest,build) -LE portable

# Another browser, and builds from scratch, as on other people's machines.
portable: checked-build node_modules python-env
	$(call ctest,build) -L portable

lint: checked-build node_modules python-env
	@scripts/packages.sh lint bench
	@cmake -S . -B build --log-level=WARNING -DPENDULA_BENCH=ON
	@scripts/lint.sh build $(JOBS) $(ANALYZER_STEPS)

format: node_modules
	@scripts/packages.sh lint
	@scripts/format.sh

sanitized-build:
	@scripts/packages.sh build test sanitize
	@$(call build,build-asan,$(CHECKED) -DCMAKE_C_COMPILER=clang -DPENDULA_WEB=OFF -DPENDULA_FUZZ=ON \
	  -DPENDULA_SANITIZE="address;undefined")

sanitize: sanitized-build node_modules
	$(call ctest,build-asan)
	@$(call build,build-tsan,$(CHECKED) -DCMAKE_C_COMPILER=clang -DPENDULA_FRONT_ENDS=OFF \
	  -DPENDULA_SANITIZE=thread,threaded_tests)
	$(call ctest,build-tsan) -L threaded

fuzz: sanitized-build
	@scripts/fuzz.sh build-asan $(FUZZ_SECONDS) $(JOBS)

windows:
	@scripts/packages.sh build windows
	@$(call build,build,,library_call)
	@$(call build,build-windows,-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix \
	  -DPENDULA_CLI=OFF -DPENDULA_WERROR=$(PENDULA_WERROR),library_call)
	@tests/windows/check.sh build-windows build

bench:
	@scripts/packages.sh build bench
	@$(call build,build,-DPENDULA_BENCH=ON,pendula bench)
	@bench/run.sh build

pictures: all
	@scripts/pictures.sh build/pendula docs/pictures

package:
	@scripts/packages.sh build package
	@$(call build,build-package,-DCMAKE_INSTALL_PREFIX=/usr,package)

install: all
	@$(call build,build)
	cmake --install build $(if $(PREFIX),--prefix "$(PREFIX)")
	@if [ -z "$(DESTDIR)" ] && [ -w /etc/ld.so.cache ]; then PATH="$$PATH:/sbin" ldconfig; fi

clean:
	rm -rf build build-asan build-tsan build-package build-python build-windows node_modules
