# `make bench` prints the tables of docs/benchmarks.md; PARTS='peers scale' narrows it.

.PHONY: bench
bench:
	@tools/setup.sh build terraform bench
	@+$(SUBMAKE) all $(BUILD)/bench/fixed_reply
	@"$(CACHE)/moto/bin/python" bench/run.py $(BUILD) "$(CACHE)" $(PARTS)

$(BUILD)/bench/fixed_reply: $(BUILD)/bench/fixed_reply.o
	@$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -o $@ $^ $(LIBRARIES)
