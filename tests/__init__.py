"""The folders here mirror Tagwright's packages. Tests of the whole product are at the top."""
