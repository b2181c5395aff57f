libcore_la_SOURCES += src/machine/affinity.c src/machine/affinity.h
libcore_la_SOURCES += src/machine/cgroup.c src/machine/cgroup.h
libcore_la_SOURCES += src/machine/isa.c src/machine/isa.h
libcore_la_SOURCES += src/machine/machine.c src/machine/machine.h
libcore_la_SOURCES += src/machine/proc.c src/machine/proc.h
libcore_la_SOURCES += src/machine/topology.c src/machine/topology.h
libcore_la_SOURCES += src/machine/boxes.c src/machine/memory.c
