# test-headers is quick. test-install builds the last commit four times, so `make test` leaves it out.

.PHONY: test test-headers test-install
test: test-headers
test-headers: $(BUILD)/libshoal.so $(BUILD)/libshoal.a
	CC="$(CC)" CXX="$(CXX)" tests/install/headers.sh $(BUILD) $(CUDA_HOME)

PACKAGES += $(if $(filter test-install,$(MAKECMDGOALS)),cmake git)
test-install: dist | $(filter deps,$(MAKECMDGOALS))
	tests/install/install.sh $(ARCHIVE) $(VERSION) "$(PYTHON)"
