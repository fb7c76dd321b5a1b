      - name: Install skillsift
        # Away from the checkout, whose Cargo settings must have no say.
        working-directory: ${{ runner.temp }}
        env:
          URL: ${{ vars.SKILLSIFT_URL }}
        run: cargo install --locked --git "${URL:?Set the repository variable SKILLSIFT_URL}" skillsift
      - run: skillsift check --format github
