# Builds and installs ulpwise for C and C++:  make install PREFIX=DIR
# It needs Cargo, a C compiler and GNU binutils, on a system with ELF libraries.

PREFIX ?= /usr/local
CARGO ?= cargo
CARGO_TARGET_DIR ?= ../target
OBJCOPY ?= objcopy

# The shell takes these from its environment, so a path may hold any character.
export PREFIX DESTDIR LIBDIR INCLUDEDIR CARGO_TARGET_DIR

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../Cargo.toml)
# It changes only if a program that was linked to an older library would break.
ABI := 0
SYSTEM_LIBRARIES := -lpthread -ldl -lm
BUILD := ../target/c
SOURCES := $(shell find . ../interface ../Cargo.* ../../Cargo.toml ../../build* ../../src ../../data/functions ../../data/names.toml -type f)

LIBRARIES := libulpwise.a libulpwise.so
ifneq ($(filter x86_64%,$(shell $(CC) -dumpmachine)),)
LIBRARIES += $(foreach name,mvec mvec_nearest,libulpwise_$(name).so libulpwise_$(name)_scalars.a)
endif

.PHONY: all install clean
.DELETE_ON_ERROR:

all: $(LIBRARIES:%=$(BUILD)/%)

# $(call compile,CRATE,PREFIX OF ITS EXPORTS,GENERATED FILES,FEATURE) makes one object of a crate. Rust's own static library
# also exports its standard library, with copies of C functions such as `fmod` that would displace the C library's.
define compile
	mkdir -p $(BUILD)
	$(CARGO) build --locked --release --package ulpwise-$(1) --features '$(4)' --message-format json-render-diagnostics > $@.json
	generated=$$(sed -n 's/.*ulpwise-$(1)@.*"out_dir":"\([^"]*\)".*/\1/p' $@.json) && \
	    for file in $(3); do cp "$$generated/$$file" $(BUILD); done
	archive="$$CARGO_TARGET_DIR/release/libulpwise_$(1).a" && \
	    readelf --wide --syms "$$archive" | awk '$$5 == "GLOBAL" && $$7 != "UND" && $$8 ~ /^$(2)/ { print $$8 }' > $@.exports && \
	    sed 's/^/-u /' $@.exports > $@.roots && \
	    $(LD) -r --gc-sections --unique --force-group-allocation @$@.roots "$$archive" -o $@
	$(OBJCOPY) --strip-debug --remove-section='.llvm*' --keep-global-symbols=$@.exports $@
endef

$(BUILD)/ulpwise.o: $(SOURCES)
	$(call compile,c,ulpwise_,ulpwise.h)

$(BUILD)/ulpwise_mvec.o: $(SOURCES)
	$(call compile,mvec,_ZGV,ulpwise_mvec.h ulpwise_mvec_scalars.c)

# After the other, since Cargo writes both to one file.
$(BUILD)/ulpwise_mvec_nearest.o: $(SOURCES) | $(BUILD)/ulpwise_mvec.o
	$(call compile,mvec,_ZGV,ulpwise_mvec_nearest.h ulpwise_mvec_nearest_scalars.c,nearest)

# Hidden, so that they serve only the program or library that they are linked into.
$(BUILD)/%_scalars.o: $(BUILD)/ulpwise.o $(BUILD)/%.o
	$(CC) $(CFLAGS) -O2 -fPIC -fno-builtin -fvisibility=hidden -c $(BUILD)/$*_scalars.c -o $@

$(BUILD)/lib%.a: $(BUILD)/%.o
	$(AR) rcs $@ $<

$(BUILD)/lib%.so: $(BUILD)/%.o
	$(CC) $(LDFLAGS) -shared -Wl,-soname,lib$*.so.$(ABI),--gc-sections,--no-undefined,-Bsymbolic,--as-needed $< \
	    $(SYSTEM_LIBRARIES) -o $@

install: all
	VERSION=$(VERSION) ABI=$(ABI) SYSTEM_LIBRARIES='$(SYSTEM_LIBRARIES)' sh install.sh $(BUILD)

clean:
	rm -rf $(BUILD)
