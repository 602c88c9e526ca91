# `make bench` prints the tables of docs/benchmarks.md; PARTS='peers scale' narrows it.

.PHONY: bench
bench:
	@tools/setup.sh build terraform bench
	@+$(SUBMAKE) all $(BUILD)/bench/fixed_reply $(BUILD)/bench/heap_meter.so
	@"$(CACHE)/moto/bin/python" bench/run.py $(BUILD) "$(CACHE)" $(PARTS)

$(BUILD)/bench/fixed_reply: $(BUILD)/bench/fixed_reply.o
	@$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -o $@ $^ $(LIBRARIES)

$(BUILD)/bench/heap_meter.so: bench/heap_meter.c
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) $(WARNINGS) $(CFLAGS) -shared -fPIC -o $@ $<
