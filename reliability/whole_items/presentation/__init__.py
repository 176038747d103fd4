"""Sentences, report sections and charts of labels for whole items."""
