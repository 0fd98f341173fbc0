"""Our own models, interpreters and writers, registered through the same hooks as anyone's."""
