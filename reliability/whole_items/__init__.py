"""Labels for a whole item, such as categories and scores: the code that all such kinds of label share."""
