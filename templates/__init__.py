"""The paper's templates and fonts, shipped as `tcs.templates`."""
