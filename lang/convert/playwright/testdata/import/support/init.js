window.fromFile = true;
