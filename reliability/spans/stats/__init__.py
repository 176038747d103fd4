"""Statistics of spans. They count units or spans, and every interval is over documents."""
