from feltmath.cli import main

raise SystemExit(main())
