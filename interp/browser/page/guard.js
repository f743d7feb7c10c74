function installGuard() {}
